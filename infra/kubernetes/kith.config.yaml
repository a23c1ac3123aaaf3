# Every process reads this file: see docs/settings.md. Keys belong in the Secret.
model: offline
