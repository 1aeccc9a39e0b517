-- `:Archline` and its subcommands.
local actions = require('archline.actions')
local lists = require('archline.lists')
local views = require('archline.views')

local M = {}

local function list(command)
  return function()
    lists.run(command)
  end
end

local SUBCOMMANDS = {
  baseline = actions.baseline,
  cluster = list('archline.showCluster'),
  dependents = list('archline.showDependents'),
  explain = views.explain,
  findings = lists.findings,
  ignore = actions.ignore,
  layer = list('archline.showLayer'),
  log = function()
    vim.cmd('split + ' .. vim.fn.fnameescape(vim.lsp.log.get_filename()))
  end,
  map = require('archline.map').open,
  move = require('archline.moves').move,
  outline = views.outline,
  related = list('archline.showRelated'),
  restart = require('archline.server').restart,
}

local function names()
  local found = vim.tbl_keys(SUBCOMMANDS)
  table.sort(found)
  return found
end

function M.run(arguments)
  local name, rest = vim.trim(arguments):match('^(%S*)%s*(.*)$')
  local subcommand = SUBCOMMANDS[name == '' and 'explain' or name]
  if subcommand then
    subcommand(rest)
  else
    local message = ('there is no subcommand "%s". There are %s.'):format(name, table.concat(names(), ', '))
    require('archline').say(message, vim.log.levels.ERROR)
  end
end

function M.complete(line)
  local path = line:match('Arch%a*%s+move%s+(.*)$')
  if path then
    return vim.fn.getcompletion(path, 'file')
  end
  local start = line:match('Arch%a*%s+(%S*)$')
  return vim.tbl_filter(function(name)
    return start ~= nil and vim.startswith(name, start)
  end, names())
end

return M
