-- Makes an edit of several files, whole or not at all.
local say = require('archline').say

local M = {}

--- An edit with no version is for the text on disk, as the server is told of no buffer such as an HTML page's.
local function is_overtaken(change)
  local buffer = change.textDocument and vim.uri_to_bufnr(change.textDocument.uri)
  if not (buffer and vim.api.nvim_buf_is_loaded(buffer)) then
    return false
  elseif type(change.textDocument.version) == 'number' then
    return vim.lsp.util.buf_versions[buffer] > change.textDocument.version
  end
  vim.cmd.checktime(tostring(buffer))
  return vim.bo[buffer].modified
end

--- Gives whether it was made.
function M.apply(edit, client)
  -- Neovim would edit the wrong lines of such a buffer, or pass over it and edit the others.
  local overtaken = vim.iter(edit.documentChanges or {}):find(is_overtaken)
  if overtaken then
    local name = vim.fn.fnamemodify(vim.uri_to_fname(overtaken.textDocument.uri), ':.')
    say(name .. ' has changed, so nothing was edited. Write it, and try again.', vim.log.levels.WARN)
  else
    vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  end
  return not overtaken
end

return M
