local M = {}

--- All that happens at start-up. The rest is loaded when it is first used.
function M.load()
  vim.filetype.add({
    extension = { ['h++'] = 'cpp', ixx = 'cpp' },
    -- The lowest priority leaves the choice to any plugin that knows MDX.
    pattern = { ['.*%.mdx'] = { 'markdown.mdx', { priority = -math.huge } } },
    filename = { ['.importlinter'] = 'dosini', ['archline.baseline'] = 'conf' },
  })
  -- Not by `on_attach`, which a user's own would replace.
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('archline', {}),
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == 'archline' then
        require('archline.lenses').attach(client, event.buf)
      end
      if #vim.lsp.get_clients({ name = 'archline' }) > 0 then
        require('archline.moves').share_out()
      end
    end,
  })
  vim.api.nvim_create_user_command('Archline', function(call)
    require('archline.commands').run(call.args)
  end, {
    nargs = '*',
    desc = 'Show the architecture around this file',
    complete = function(_, line, column)
      return require('archline.commands').complete(line:sub(1, column))
    end,
  })
end

function M.say(message, level)
  vim.notify('Archline: ' .. message, level or vim.log.levels.INFO)
end

return M
