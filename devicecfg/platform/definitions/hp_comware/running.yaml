running:
  volatile: '^ version '
