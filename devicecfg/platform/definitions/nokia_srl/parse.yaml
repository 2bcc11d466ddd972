parse:
  json_suffix: "| as json"
