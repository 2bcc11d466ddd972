parse:
  json_suffix: "| display json"
