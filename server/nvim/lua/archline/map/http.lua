-- Just enough of HTTP to serve a page to the user's own browser.
-- Any user of this machine, and any page in the browser, can reach the port. So its address holds a secret.
local M = {}

local HOST = '127.0.0.1'
local LARGEST_REQUEST = 65536
local MILLISECONDS_TO_ASK = 10000
local HEADERS = {
  'Cache-Control: no-store',
  'Connection: close',
  "Content-Security-Policy: frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy: same-origin',
  'Cross-Origin-Resource-Policy: same-origin',
  'Referrer-Policy: same-origin',
  'X-Content-Type-Options: nosniff',
}

local function close(handle)
  if not handle:is_closing() then
    handle:close()
  end
end

local function send(socket, text, when_sent)
  if not socket:is_closing() then
    socket:write(text, when_sent)
  end
end

local function head(status, type)
  local lines = { 'HTTP/1.1 ' .. status, ('Content-Type: %s; charset=utf-8'):format(type), unpack(HEADERS) }
  return table.concat(lines, '\r\n') .. '\r\n\r\n'
end

local Request = {}
Request.__index = Request

function Request:answer(status, type, body)
  send(self.socket, { head(status, type), body }, function()
    close(self.socket)
  end)
end

--- Answers with server-sent events. Gives a function that sends one, whose text must be a single line.
function Request:stream()
  send(self.socket, head('200 OK', 'text/event-stream'))
  return function(text)
    send(self.socket, { 'data: ', text, '\n\n' })
  end
end

function Request:is_open()
  return not self.socket:is_closing()
end

--- Nil until all of it has come.
local function parse(text)
  local top, body = text:match('^(.-\r\n)\r\n(.*)$')
  local headers = {}
  for name, value in (top or ''):gmatch('\n([%w-]+): *([^\r]*)') do
    headers[name:lower()] = value
  end
  if top and #body >= (tonumber(headers['content-length']) or 0) then
    local method, secret, path = top:match('^(%u+) /(%x+)/(%S*) ')
    return { method = method, secret = secret, path = path, headers = headers, body = body }
  end
end

local function read_request(socket, callback)
  local text, timer = '', vim.uv.new_timer()
  local function drop()
    close(timer)
    close(socket)
  end
  timer:start(MILLISECONDS_TO_ASK, 0, drop)
  -- The reading goes on, to learn when the browser leaves.
  socket:read_start(function(_, more)
    if not more or timer:is_closing() or #text + #more > LARGEST_REQUEST then
      return drop()
    end
    text = text .. more
    local request = parse(text)
    if request then
      close(timer)
      request.socket = socket
      callback(setmetatable(request, Request))
    end
  end)
end

--- Gives the address. `handle` gets the requests below it that no other site has made.
function M.serve(handle)
  local listener, secret = vim.uv.new_tcp(), vim.text.hexencode(assert(vim.uv.random(16)))
  assert(listener:bind(HOST, 0))
  local host = ('%s:%d'):format(HOST, listener:getsockname().port)
  local origin = 'http://' .. host
  local function admit(request)
    local headers = request.headers
    if request.secret == secret and headers.host == host and (headers.origin or origin) == origin then
      vim.schedule_wrap(handle)(request)
    else
      request:answer('403 Forbidden', 'text/plain', 'Open the map with :Archline map.')
    end
  end
  assert(listener:listen(16, function(failure)
    if not failure then
      local socket = vim.uv.new_tcp()
      listener:accept(socket)
      read_request(socket, admit)
    end
  end))
  return ('%s/%s/'):format(origin, secret)
end

return M
