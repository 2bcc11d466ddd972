running:
  transactions:
    timed: {enter: [], armed: [], confirm: []}
