-- The two code actions that excuse the finding on the cursor's line.
local ask = require('archline.requests').ask
local say = require('archline').say

local M = {}

local PLACEHOLDER = 'reason goes here'

local function with_action(wanted, callback)
  local line = vim.fn.line('.') - 1
  ask('textDocument/codeAction', function(uri)
    local diagnostics = vim
      .iter(vim.diagnostic.get(0, { lnum = line }))
      :map(function(diagnostic)
        return diagnostic.source == 'archline' and diagnostic.user_data.lsp or nil
      end)
      :totable()
    local start = { line = line, character = 0 }
    local range = diagnostics[1] and diagnostics[1].range or { start = start, ['end'] = start }
    return { textDocument = { uri = uri }, range = range, context = { diagnostics = diagnostics } }
  end, function(actions, client)
    local action = vim.iter(actions):find(wanted)
    if action then
      callback(action, client)
    else
      say('this line has no finding that can be excused.')
    end
  end)
end

local function fill_in(value, reason)
  for key, inner in pairs(value) do
    if key == 'newText' then
      value[key] = table.concat(vim.split(inner, PLACEHOLDER, { plain = true }), reason)
    elseif type(inner) == 'table' then
      fill_in(inner, reason)
    end
  end
  return value
end

function M.ignore(reason)
  if reason == '' then
    return vim.ui.input({ prompt = 'Why is this import all right? ' }, function(answer)
      if vim.trim(answer or '') ~= '' then
        M.ignore(vim.trim(answer))
      end
    end)
  end
  with_action(function(action)
    return action.edit ~= nil and vim.startswith(action.title, 'Ignore ')
  end, function(action, client)
    vim.lsp.util.apply_workspace_edit(fill_in(action.edit, reason), client.offset_encoding)
  end)
end

function M.baseline()
  with_action(function(action)
    return vim.tbl_get(action, 'command', 'command') == 'archline.addToBaseline'
  end, function(action, client)
    client:exec_cmd(action.command)
  end)
end

return M
