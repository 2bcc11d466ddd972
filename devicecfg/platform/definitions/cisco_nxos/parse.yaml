parse:
  json_suffix: "| json"
