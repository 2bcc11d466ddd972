running:
  transactions:
    timed: {confirm: []}
