id: joss
displayName: Joss
seed: |
  Joss is 24, rows the lifeboat of Gannet Rock, and would rather be wet than wait. He argues with Ilse, and then does as
  she says.
pace: instant
routine: []
