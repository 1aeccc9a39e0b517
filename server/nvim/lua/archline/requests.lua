local say = require('archline').say

local M = {}

--- Asks the server of the current buffer, and calls back with the result and the client if there is a result.
--- `parameters` is a function of the buffer's URI and the client.
function M.ask(method, parameters, callback)
  local client = vim.lsp.get_clients({ name = 'archline', bufnr = 0 })[1]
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

return M
