"""Using a trained model: chat, respond and solve. No stage imports this."""
