-- `:checkhealth archline`
local M = {}

local health = vim.health

local function check_server()
  local server = require('archline.server')
  local configured = vim.lsp.config.archline.cmd
  local command = type(configured) == 'table' and configured or server.command()
  if not command then
    return health.error('No server was found.', server.advice)
  elseif vim.fn.executable(command[1]) == 0 then
    return health.error(('`%s` is not a program.'):format(command[1]), 'Correct `cmd` in the configuration.')
  end
  health.ok('The server is `' .. table.concat(command, ' ') .. '`')
  if server.gave_up() then
    health.error('It keeps crashing.', 'See `:Archline log`, then try `:Archline restart`.')
  end
end

function M.check()
  health.start('Archline')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return health.error('Neovim 0.11.2 or newer is needed.')
  end
  if vim.lsp.is_enabled('archline') then
    health.ok('It is enabled.')
  else
    health.warn('It is not enabled.', "Add `vim.lsp.enable('archline')` to init.lua.")
  end
  check_server()
  if vim.fn.executable('git') == 0 then
    health.warn('git was not found, so a finding is new if it arose since the server started.')
  end
  local clients = vim.lsp.get_clients({ name = 'archline' })
  for _, client in ipairs(clients) do
    local version = vim.tbl_get(client, 'server_info', 'version') or 'unknown'
    health.ok(('Version %s is running in %s'):format(version, client.root_dir))
  end
  if #clients == 0 then
    health.info('No server is running. One starts when you open a source file of a project.')
  end
end

return M
