"""The names that Nuxt and unplugin's plugins import unasked. `settings` says where they look for them."""
