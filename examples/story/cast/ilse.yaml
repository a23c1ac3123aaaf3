id: ilse
displayName: Ilse
seed: |
  Ilse has kept the light on Gannet Rock for thirty years. She is dry and unhurried, and has never lost a ship that
  could see her lamp.
pace: instant
routine: []
state:
  type: object
  properties:
    plan:
      enum: [undecided, boat, lamp]
      default: undecided
      description: Changes when the visitor chooses between rowing out and tending the lamp.
    rescued: { type: boolean, default: false, description: Never change this. }
