"""The built-in decider: small pretrained encoders under heads that we train."""
