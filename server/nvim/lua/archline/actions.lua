-- The two code actions that excuse the finding on the cursor's line.
local ask = require('archline.requests').ask
local say = require('archline').say

local M = {}

local PLACEHOLDER = 'reason goes here'

local function with_command(name, callback)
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
    local action = vim.iter(actions):find(function(each)
      return vim.tbl_get(each, 'command', 'command') == name
    end)
    if action then
      callback(action.command, client)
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

--- Carries out the command of the code action. Without a reason, it asks for one.
function M.ignore_with(command, client, reason)
  local buffer = vim.api.nvim_get_current_buf()
  local tick = vim.b[buffer].changedtick
  local function add_comment(answer)
    if vim.trim(answer or '') == '' then
      return
    elseif not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return say('the buffer changed meanwhile, so no comment was added.', vim.log.levels.WARN)
    end
    vim.lsp.util.apply_workspace_edit(fill_in(command.arguments[1], vim.trim(answer)), client.offset_encoding)
  end
  if reason then
    return add_comment(reason)
  end
  vim.ui.input({ prompt = 'Why is this import all right? ' }, add_comment)
end

function M.ignore(reason)
  with_command('archline.ignoreWithReason', function(command, client)
    M.ignore_with(command, client, reason ~= '' and reason or nil)
  end)
end

function M.baseline()
  with_command('archline.addToBaseline', function(command, client)
    client:exec_cmd(command)
  end)
end

return M
