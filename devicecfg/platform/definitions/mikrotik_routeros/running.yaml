running:
  command: /export terse
  volatile: '^#'
