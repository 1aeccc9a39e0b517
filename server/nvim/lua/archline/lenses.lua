-- Draws the lenses above a file's first line.
--
-- Neovim 0.11 would put them after that line, often out of sight, and 0.12 can only turn on those of
-- every server at once.
local M = {}

local namespace = vim.api.nvim_create_namespace('archline.lenses')
vim.api.nvim_set_hl(0, 'ArchlineLens', { link = 'Comment', default = true })
local native = vim.lsp.codelens.is_enabled -- From 0.12.

--- A line above the first is hidden until the window is scrolled up to it.
local function uncover(buffer)
  if #vim.api.nvim_buf_get_extmarks(buffer, namespace, 0, -1, {}) == 0 then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function()
      local view = vim.fn.winsaveview()
      if view.topline == 1 and view.topfill == 0 and view.lnum <= vim.fn.winheight(0) / 2 then
        vim.fn.winrestview({ topfill = 1 })
      end
    end)
  end
end

local function draw(buffer, lenses)
  if #lenses == 0 or (native and native({ bufnr = buffer })) then
    return vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  end
  local chunks = {}
  for _, lens in ipairs(lenses) do
    vim.list_extend(chunks, { { '  |  ', 'LspCodeLensSeparator' }, { lens.command.title, 'ArchlineLens' } })
  end
  vim.api.nvim_buf_set_extmark(buffer, namespace, 0, 0, {
    id = 1,
    virt_lines = { vim.list_slice(chunks, 2) },
    virt_lines_above = true,
    right_gravity = false,
  })
  uncover(buffer)
end

local function refresh(client, buffer)
  local parameters = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request('textDocument/codeLens', parameters, function(failure, lenses)
    if failure or not vim.lsp.buf_is_attached(buffer, client.id) then
      return
    end
    draw(buffer, lenses or {})
    if not native then
      vim.lsp.codelens.save(lenses or {}, buffer, client.id) -- For `vim.lsp.codelens.run`.
    end
  end, buffer)
end

function M.attach(client, buffer)
  if not native then
    client.server_capabilities.codeLensProvider = nil -- Or `vim.lsp.codelens.refresh` draws them again.
  end
  local group = vim.api.nvim_create_augroup('archline.lenses.' .. buffer, {})
  local function on(events, action)
    local function callback(event)
      action(event)
    end
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'BufWinEnter', 'BufWritePost' }, function()
    refresh(client, buffer)
  end)
  on({ 'CursorMoved', 'TextChanged', 'TextChangedI' }, function()
    uncover(buffer)
  end)
  on('LspDetach', function(event)
    if event.data.client_id == client.id then
      vim.api.nvim_del_augroup_by_id(group)
      draw(buffer, {})
    end
  end)
  refresh(client, buffer)
end

--- Answers `workspace/codeLens/refresh`. A hidden buffer catches up when it is shown.
function M.on_refresh(failure, result, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if #vim.fn.win_findbuf(buffer) > 0 then
      refresh(client, buffer)
    end
  end
  return native and vim.lsp.handlers[context.method](failure, result, context) or vim.NIL
end

return M
