running:
  volatile: '^ version '
  transactions:
    timed: {commit: [], confirm: []}
