-- One project's map in the browser. The server makes the page, and this keeps it current.
-- It outlives the server, so a page goes on after a restart. docs/protocol.md has the messages.
local http = require('archline.map.http')
local say = require('archline').say
local steps = require('archline.map.steps')

local NO_SERVER = "Archline's server is not running. See :Archline log, then try :Archline restart."
local NO_MAP = "Archline has not yet read the project's source files."

local View = {}
View.__index = View

--- `folder` is the root of the project's client.
function View.new(folder)
  local view = setmetatable({ folder = folder, pages = {}, waiting = {} }, View)
  view.address = http.serve(function(request)
    view:handle(request)
  end)
  return view
end

local function post(page, message)
  page.send(vim.json.encode(message))
end

function View:client()
  return vim.iter(vim.lsp.get_clients({ name = 'archline' })):find(function(client)
    return client.root_dir == self.folder and not client:is_stopped()
  end)
end

--- Calls back with the result, the reason why there is none, and the client.
function View:ask(method, parameters, callback)
  local client = self:client()
  if not client then
    return callback(nil, NO_SERVER)
  end
  self.waiting[callback] = client.id
  client:request(method, parameters, function(failure, result)
    if self.waiting[callback] then
      self.waiting[callback] = nil
      callback(result ~= vim.NIL and result or nil, failure and failure.message or NO_MAP, client)
    end
  end)
end

--- Neovim leaves the questions to a dead server unanswered.
function View:forget(client_id)
  for _, callback in ipairs(vim.tbl_keys(self.waiting)) do
    if self.waiting[callback] == client_id then
      self.waiting[callback] = nil
      callback(nil, NO_SERVER)
    end
  end
  self:refresh()
end

function View:open_pages()
  for name, page in pairs(self.pages) do
    self.pages[name] = page.request:is_open() and page or nil
  end
  return vim.tbl_values(self.pages)
end

function View:handle(request)
  local name = request.path:match('^messages/(%x+)$')
  if request.path == '' then
    self:ask('archline/map', { page = true, served = true, asText = true }, function(reply, reason)
      if not reply then
        return request:answer('503 Service Unavailable', 'text/plain', reason)
      end
      self.root = vim.uri_to_fname(reply.uri)
      request:answer('200 OK', 'text/html', reply.html)
    end)
  elseif name and self.root and request.method == 'GET' then
    self.pages[name] = { request = request, send = request:stream() }
  elseif self.pages[name] and request.method == 'POST' then
    local is_json, message = pcall(vim.json.decode, request.body)
    local is_message = is_json and type(message) == 'table'
    request:answer(is_message and '200 OK' or '400 Bad Request', 'text/plain', '\n')
    if is_message then
      self:receive(self.pages[name], message)
    end
  else
    request:answer('404 Not Found', 'text/plain', 'There is no such page.')
  end
end

--- Calls that come while the server is asked earn one more question.
function View:refresh()
  self.is_stale = self.is_refreshing
  if self.is_stale or #self:open_pages() == 0 then
    return
  end
  self.is_refreshing = true
  -- As text, since Lua would lose its nulls.
  self:ask('archline/map', { asText = true }, function(reply, reason)
    self.is_refreshing = false
    self.root = reply and vim.uri_to_fname(reply.uri) or self.root
    for _, page in ipairs(self:open_pages()) do
      post(page, { type = 'notice', text = reply and '' or 'This map is out of date. ' .. reason })
      if reply and reply.map ~= page.map then
        page.map = reply.map
        page.send('{"type":"map","map":' .. reply.map .. '}')
      end
    end
    if self.is_stale then
      self:refresh()
    end
  end)
end

--- Tells the pages of the current buffer, if it is a file of the project.
function View:follow()
  local file = vim.bo.buftype == '' and vim.uv.fs_realpath(vim.api.nvim_buf_get_name(0))
  local path = file and self:path_of(file)
  for _, page in ipairs(path and self:open_pages() or {}) do
    post(page, { type = 'focus', path = path })
  end
end

--- For a real path. It is nil outside the project.
function View:path_of(file)
  local root = self.root and vim.uv.fs_realpath(self.root)
  return root and vim.fs.relpath(root, file)
end

function View:receive(page, message)
  if message.type == 'ready' then
    self:follow()
    self:refresh()
  elseif message.type == 'open' and type(message.path) == 'string' then
    self:open(message.path, type(message.line) == 'number' and message.line or 1)
  elseif message.type == 'plan' then
    self:plan(page, message.id, message.onlyNew == true)
  elseif steps[message.type] and page.plan and page.plan.id == message.id then
    self:take_steps(page, steps[message.type], message.steps)
  end
end

function View:open(path, line)
  local file = vim.fs.joinpath(self.root, path)
  local real = vim.uv.fs_realpath(file)
  if not (real and self:path_of(real)) then
    return say(('%s is no file of the project.'):format(path), vim.log.levels.WARN)
  end
  vim.lsp.util.show_document({ uri = vim.uri_from_fname(file) }, 'utf-8', { reuse_win = true })
  vim.fn.cursor(math.max(math.floor(line), 1), 1)
end

function View:plan(page, id, only_new)
  local plan = { id = id, onlyNew = only_new }
  page.plan = plan
  self:ask('archline/plan', { onlyNew = only_new }, function(reply, reason)
    plan.key = reply and reply.key
    post(page, { type = 'plan', id = id, plan = reply and reply.plan, error = not reply and reason or nil })
  end)
end

function View:take_steps(page, use, numbers)
  if self.is_taking_steps then
    return -- A double click must not make them twice.
  end
  self.is_taking_steps = true
  local plan = page.plan
  local parameters = { onlyNew = plan.onlyNew, key = plan.key, steps = numbers }
  self:ask('archline/steps', parameters, function(reply, reason, client)
    self.is_taking_steps = false
    if reply then
      return use(reply, client)
    end
    say('nothing was changed: ' .. reason, vim.log.levels.WARN)
    self:plan(page, plan.id, plan.onlyNew)
  end)
end

return View
