"""Plans of changes that take files out of cycles. They are searched for on a model, and then really tried."""
