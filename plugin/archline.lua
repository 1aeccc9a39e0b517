-- Neovim's plugin managers look only at a repository's root. The plugin itself is in server/nvim.
if vim.g.loaded_archline then
  return
end
vim.g.loaded_archline = true

local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
vim.opt.runtimepath:append(vim.fn.escape(repository, ',') .. '/server/nvim')
require('archline').load()
