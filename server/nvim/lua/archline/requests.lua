local say = require('archline').say

local M = {}

--- The current buffer's. In another kind of buffer, such as a list or a README, the only one that runs.
local function current_client()
  local all = vim.lsp.get_clients({ name = 'archline' })
  return vim.lsp.get_clients({ name = 'archline', bufnr = 0 })[1] or (#all == 1 and all[1])
end

--- Asks the server, and calls back with the result and the client if there is a result.
--- `parameters` is a function of the buffer's URI and the client.
function M.ask(method, parameters, callback)
  local client = current_client()
  if not client then
    return say('no server is attached to this buffer. See `:checkhealth archline`.', vim.log.levels.WARN)
  end
  client:request(method, parameters(vim.uri_from_bufnr(0), client), function(failure, result)
    if failure then
      say(failure.message, vim.log.levels.ERROR)
    elseif result == nil then
      say('this file has not been analysed.')
    else
      callback(result, client)
    end
  end, 0)
end

--- Calls back with the outline, once there is one.
function M.when_analysed(callback)
  M.ask('archline/outline', vim.empty_dict, function(folders, client)
    if #folders == 0 then
      return say('the project has not been analysed yet.')
    end
    callback(folders, client)
  end)
end

return M
