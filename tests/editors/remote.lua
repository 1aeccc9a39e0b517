-- Lets a test drive this Neovim. Each line of input is JSON with Lua to run, and gets one line in answer.
-- A wait is polled from a timer, so that keys, autocommands and redraws happen as they do for a user.

_G.notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

function _G.screen()
  vim.cmd.redraw()
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = table.concat(cells):gsub('%s+$', '')
  end
  return table.concat(rows, '\n')
end

local channel

local function attempt(request, deadline)
  local ran, value = pcall(function()
    return assert(loadstring(request.code))(unpack(request.arguments))
  end)
  local waiting = ran and not value and request.seconds > 0
  if waiting and os.time() < deadline then
    return vim.defer_fn(function()
      attempt(request, deadline)
    end, 20)
  end
  local failure = not ran and tostring(value) or waiting and 'This never came true.'
  local answer = failure and { failure = table.concat({ failure, screen(), unpack(notices) }, '\n') }
  vim.fn.chansend(channel, vim.json.encode(answer or { value = value or vim.NIL }) .. '\n')
end

local function listen()
  local unfinished = ''
  channel = vim.fn.stdioopen({
    on_stdin = function(_, lines)
      if #lines == 1 and lines[1] == '' then
        return vim.cmd('qall!')
      end
      lines[1] = unfinished .. lines[1]
      unfinished = table.remove(lines)
      for _, line in ipairs(lines) do
        local request = vim.json.decode(line)
        attempt(request, os.time() + request.seconds)
      end
    end,
  })
end

vim.api.nvim_create_autocmd('VimEnter', { callback = listen })
