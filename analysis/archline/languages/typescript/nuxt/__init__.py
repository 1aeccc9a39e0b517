"""The names that Nuxt imports unasked. `settings.nuxt` says where it looks for them."""
