-- `:Archline map`.
local View = require('archline.map.view')
local say = require('archline').say
local when_analysed = require('archline.requests').when_analysed

local M = {}

local views = {} -- By the root of their client.

--- Other users can read the arguments of a program. So the browser gets a private file that leads there.
local function way_to(address)
  local file = vim.fn.tempname() .. '.html'
  vim.fn.writefile({ ('<meta http-equiv="refresh" content="0; url=%s">'):format(address) }, file)
  return file
end

local function follow()
  for _, view in pairs(views) do
    view:follow()
  end
end

function M.open()
  when_analysed(function(_, client)
    local view = views[client.root_dir] or View.new(client.root_dir)
    views[client.root_dir] = view
    local group = vim.api.nvim_create_augroup('archline.map', {})
    vim.api.nvim_create_autocmd('BufEnter', { group = group, callback = follow })
    vim.ui.open(way_to(view.address))
    -- A machine without a screen opens nothing, and reports no failure.
    say('the map is at ' .. view.address)
  end)
end

function M.on_exit(_, _, client_id)
  for _, view in pairs(views) do
    view:forget(client_id)
  end
end

function M.on_change()
  for _, view in pairs(views) do
    view:refresh()
  end
end

return M
