-- Finds the server, starts it, and starts it again after a crash.
local say = require('archline').say

local M = {}

local MOST_CRASHES, CRASH_SECONDS = 4, 180
local SIGTERM = 15

M.checkout = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h:h')
M.advice = ('Install uv, or run `pip install %s` and put archline-server on the PATH.'):format(
  vim.fn.shellescape(M.checkout)
)

local environment = vim.fs.joinpath(vim.fn.stdpath('data'), 'archline', 'environment')
local crashes = {}

--- An installed server, else the plugin's own through uv, else nil.
function M.command()
  if vim.fn.executable('archline-server') == 1 then
    return { vim.fn.exepath('archline-server') }
  elseif vim.fn.executable('uv') == 1 then
    local options = { '--quiet', '--no-default-groups', '--project', M.checkout }
    return vim.iter({ vim.fn.exepath('uv'), 'run', options, 'archline-server' }):flatten():totable()
  end
end

function M.start(dispatchers)
  -- PYTHONPATH could put a project's modules in place of the server's.
  local command, variables = assert(M.command()), { PYTHONPATH = '' }
  if #command > 1 then
    variables.UV_PROJECT_ENVIRONMENT = environment
    if not vim.uv.fs_stat(environment) then
      say('setting up the server with uv. This happens once.')
    end
  end
  -- Not in the project, where uv and pyenv would take orders from its files.
  return vim.lsp.rpc.start(command, dispatchers, { cwd = M.checkout, env = variables })
end

local function attach_open_buffers()
  if vim.lsp.is_enabled('archline') then
    vim.lsp.enable('archline')
  end
end

function M.on_exit(status, signal)
  if signal == SIGTERM or status == 128 + SIGTERM or (status == 0 and signal == 0) then
    return
  end
  vim.schedule(function()
    if vim.v.exiting ~= vim.NIL then
      return
    end
    crashes = vim.tbl_filter(function(time)
      return os.time() - time < CRASH_SECONDS
    end, crashes)
    table.insert(crashes, os.time())
    if M.gave_up() then
      local message = 'the server keeps crashing. See `:Archline log`, then try `:Archline restart`.'
      say(message, vim.log.levels.ERROR)
    else
      vim.schedule(attach_open_buffers) -- Once Neovim has forgotten the client.
    end
  end)
end

function M.gave_up()
  return #crashes >= MOST_CRASHES
end

function M.restart()
  crashes = {}
  for _, client in ipairs(vim.lsp.get_clients({ name = 'archline' })) do
    for buffer in pairs(client.attached_buffers) do
      vim.lsp.buf_detach_client(buffer, client.id)
    end
    client:stop(true)
  end
  vim.lsp.enable('archline')
end

return M
