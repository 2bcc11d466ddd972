# RGOS takes IOS's commands but prints other tables, so IOS's rules would misread it.
state:
  role: ''
  reads: []
