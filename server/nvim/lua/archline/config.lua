-- The configuration that `vim.lsp.enable('archline')` uses.
local lenses = require('archline.lenses')
local map = require('archline.map')
local projects = require('archline.projects')
local server = require('archline.server')

local function show_list(command)
  require('archline.lists').run(command.command)
end

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = vim.iter({ projects.source_filetypes, projects.settings_filetypes }):flatten():totable(),
  root_dir = function(buffer, start_in)
    local root = projects.root(buffer)
    if not root or server.gave_up() then
      return
    elseif vim.lsp.config.archline.cmd == server.start and not server.command() then
      return vim.notify_once('Archline: no server was found. ' .. server.advice, vim.log.levels.WARN)
    end
    start_in(root)
  end,
  capabilities = {
    workspace = { codeLens = { refreshSupport = true }, fileOperations = { willRename = true } },
  },
  settings = { archline = { lists = true, notify = true, askReasons = true } },
  before_init = function(parameters, config)
    parameters.initializationOptions = config.settings.archline
  end,
  handlers = { ['workspace/codeLens/refresh'] = lenses.on_refresh, ['archline/didChange'] = map.on_change },
  commands = {
    ['archline.showCluster'] = show_list,
    ['archline.showLayer'] = show_list,
    ['archline.showDependents'] = show_list,
    ['archline.ignoreWithReason'] = function(command, context)
      require('archline.actions').ignore_with(command, vim.lsp.get_client_by_id(context.client_id))
    end,
  },
  on_exit = { server.on_exit, vim.schedule_wrap(map.on_exit) },
}
