-- What is shown outside the quickfix list: a file's summary, and the outline.
local ask = require('archline.requests').ask
local when_analysed = require('archline.requests').when_analysed

local M = {}

function M.explain()
  ask('archline/file', function(uri)
    return { uri = uri }
  end, function(file)
    vim.lsp.util.open_floating_preview(vim.split(file.summary, '\n'), '', { focus_id = 'archline' })
  end)
end

local function counted(files)
  return ('%d file%s'):format(files, files == 1 and '' or 's')
end

--- The outline's lines, and the file that each stands for, by line number.
local function outline_lines(folders)
  local lines, files = {}, {}
  local function add(depth, text)
    table.insert(lines, ('  '):rep(depth) .. vim.fn.strtrans(text))
  end
  for _, folder in ipairs(folders) do
    for _, layer in ipairs(folder.layers) do
      local is_layer = layer.name ~= 'tests' and layer.name ~= 'set aside'
      add(0, is_layer and layer.name .. ' layer' or layer.name)
      for _, subsystem in ipairs(layer.subsystems) do
        add(1, ('%s (%s)'):format(subsystem.name, counted(#subsystem.files)))
        for _, path in ipairs(subsystem.files) do
          add(2, path)
          files[#lines] = vim.fs.joinpath(vim.uri_to_fname(folder.uri), path)
        end
      end
    end
  end
  return lines, files
end

function M.outline()
  local origin, current = vim.api.nvim_get_current_win(), vim.api.nvim_buf_get_name(0)
  when_analysed(function(folders)
    local lines, files = outline_lines(folders)
    local buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
    local window =
      vim.api.nvim_open_win(buffer, true, { split = 'left', win = -1, width = 50, style = 'minimal' })
    vim.bo.modifiable, vim.bo.bufhidden, vim.bo.filetype = false, 'wipe', 'archline'
    local options = vim.wo[window][0]
    options.statusline = ' Layers, from the top. Enter opens, q closes'
    options.wrap, options.winfixwidth, options.cursorline = false, true, true
    options.foldexpr = "indent(v:lnum) == 0 ? 0 : indent(v:lnum) == 2 ? '>1' : 1"
    options.foldmethod, options.foldtext, options.foldlevel, options.foldenable = 'expr', '', 0, true
    options.fillchars, options.winhighlight = 'fold: ', 'Folded:Normal'
    vim.cmd([[syntax match Title /^\S.*/ | syntax match Comment /(\d\+ files\=)$/]])
    for line, file in pairs(files) do
      if file == vim.fs.normalize(current) then
        vim.cmd.normal({ line .. 'Gzz', bang = true }) -- Still folded, so that the layers stay in sight.
      end
    end
    vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = buffer })
    vim.keymap.set('n', '<CR>', function()
      local file = files[vim.fn.line('.')]
      if not file or vim.fn.foldclosed('.') > 0 then
        return vim.cmd('silent! normal! za')
      end
      if vim.fn.win_gotoid(origin) == 0 then
        vim.cmd('botright vsplit')
        origin = vim.api.nvim_get_current_win()
      end
      vim.cmd.edit({ file, magic = { file = false, bar = false } })
    end, { buffer = buffer })
  end)
end

return M
