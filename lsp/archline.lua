-- `vim.lsp.enable('archline')` reads this, and may do so before plugins have been loaded.
vim.cmd.runtime('plugin/archline.lua')
return require('archline.config')
