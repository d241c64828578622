"""What Post systems and productions share: an agent is a short list of condition -> action rules."""
