-- Fills the quickfix list.
local ask = require('archline.requests').ask
local when_analysed = require('archline.requests').when_analysed
local say = require('archline').say

local M = {}

local function show(title, items)
  if #items == 0 then
    return say(title)
  end
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright copen')
end

--- Runs the command of a lens for the current file.
function M.run(command)
  ask('workspace/executeCommand', function(uri)
    return { command = command, arguments = { uri } }
  end, function(listing)
    local items = vim.tbl_map(function(item)
      return {
        filename = vim.uri_to_fname(item.uri),
        module = item.path,
        lnum = item.line + 1,
        text = item.detail,
      }
    end, listing.items)
    show(listing.title, items)
  end)
end

--- The findings of the whole project, without the hints.
function M.findings()
  when_analysed(function() -- Or an empty list would pass for a clean project.
    local findings = vim.tbl_filter(function(diagnostic)
      return diagnostic.source == 'archline'
    end, vim.diagnostic.get(nil, { severity = { min = vim.diagnostic.severity.WARN } }))
    show(#findings == 0 and 'no new findings.' or 'New findings', vim.diagnostic.toqflist(findings))
  end)
end

return M
