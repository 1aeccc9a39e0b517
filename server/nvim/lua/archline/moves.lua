-- Moving files. File explorers ask every server for its edits, so ours must know what the others rewrite.
local ask = require('archline.requests').ask
local edits = require('archline.edits')
local say = require('archline').say

local M = {}

local SUFFIXES = {
  python = { '.py', '.pyi' },
  typescript = { '.ts', '.mts', '.cts' },
  typescriptreact = { '.tsx' },
  javascript = { '.js', '.mjs', '.cjs' },
  javascriptreact = { '.jsx' },
  vue = { '.vue' },
  svelte = { '.svelte' },
  astro = { '.astro' },
  mdx = { '.mdx' },
  ['markdown.mdx'] = { '.mdx' },
}

local function rewrites_imports(client)
  local operations = vim.tbl_get(client.server_capabilities or {}, 'workspace', 'fileOperations') or {}
  -- vtsls rewrites after the rename. Other servers that listen for that only read the file anew.
  return client.name ~= 'archline' and (operations.willRename ~= nil or client.name == 'vtsls')
end

--- Tells our servers which files the other running ones rewrite.
function M.share_out()
  local suffixes = {}
  for client in vim.iter(vim.lsp.get_clients()):filter(rewrites_imports) do
    for _, filetype in ipairs(client.config.filetypes or {}) do
      vim.list_extend(suffixes, SUFFIXES[filetype] or {})
    end
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'archline' })) do
    if not vim.deep_equal(client.settings.archline.leaveRenames or {}, suffixes) then
      client.settings.archline.leaveRenames = suffixes
      client:notify('workspace/didChangeConfiguration', { settings = client.settings })
    end
  end
end

function M.move(destination)
  if destination == '' then
    return say('give the new path, as in `:Archline move shop/db/tables.py`.', vim.log.levels.ERROR)
  end
  local path = vim.fs.abspath(vim.fs.normalize(destination, { expand_env = false }))
  if destination:find('/$') or vim.fn.isdirectory(path) == 1 then
    path = vim.fs.joinpath(path, vim.fs.basename(vim.api.nvim_buf_get_name(0)))
  end
  ask('workspace/executeCommand', function(uri)
    return { command = 'archline.move', arguments = { uri, vim.uri_from_fname(path) } }
  end, function(edit, client)
    if edits.apply(edit, client) then
      say('the file has moved. Write the buffers that changed, with :wall.')
    end
  end)
end

return M
