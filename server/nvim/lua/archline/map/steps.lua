-- The steps of `archline fix` that the map offers: showing what they change, and making them.
-- Each function has the name of the page's message that asks for it.
local edits = require('archline.edits')
local say = require('archline').say

local M = {}

local shown -- The buffer of the last preview.

function M.preview(steps)
  if shown and vim.api.nvim_buf_is_valid(shown) then
    vim.api.nvim_buf_delete(shown, { force = true })
  end
  shown = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(shown, 0, -1, true, vim.split(steps.preview, '\n', { trimempty = true }))
  vim.api.nvim_open_win(shown, false, { split = 'below', win = -1 })
  vim.bo[shown].modifiable, vim.bo[shown].bufhidden, vim.bo[shown].filetype = false, 'wipe', 'diff'
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = shown })
end

function M.apply(steps, client)
  if not edits.apply(steps.edit, client) then
    return
  end
  local check = steps.doubts ~= '' and (' These may refer to what moved: %s.'):format(steps.doubts) or ''
  say('the steps are made. Write the buffers that changed, with :wall.' .. check)
end

return M
