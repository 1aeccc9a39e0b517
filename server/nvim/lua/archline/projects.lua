-- Which buffers the server hears of, and which folder it reads for them.
local M = {}

M.source_filetypes = {
  'python',
  'pyrex', -- Cython.
  'typescript',
  'typescriptreact',
  'javascript',
  'javascriptreact',
  'vue',
  'svelte',
  'astro',
  'mdx',
  'markdown.mdx',
  'java',
  'kotlin',
  'go',
  'rust',
  'cs',
  'c',
  'cpp',
  'cuda',
  'tpp', -- What Neovim takes a C++ template file for.
}
M.settings_filetypes = { 'toml', 'yaml', 'dosini', 'cfg', 'conf', 'json', 'jsonc' }

-- For each settings file, the patterns of which one shows that it holds a project's rules.
local SETTINGS = {
  ['archline.toml'] = { '' },
  ['archline.baseline'] = { '' },
  ['.importlinter'] = { '' },
  ['importlinter.toml'] = { '' },
  ['tach.toml'] = { '' },
  ['tach.yml'] = {},
  ['tach.domain.toml'] = {},
  ['pyproject.toml'] = { '%[tool%.archline', '%[tool%.importlinter', '%[tool%.tach' },
  ['setup.cfg'] = { '%[importlinter%]' },
}
local MANIFESTS = {
  'pyproject.toml',
  'setup.py',
  'package.json',
  'pom.xml',
  'settings.gradle',
  'settings.gradle.kts',
  'go.mod',
  'go.work',
  'Cargo.toml',
  'compile_commands.json',
}

--- A move can edit these, and must then start from their unsaved text.
local function is_rewritten_manifest(name)
  return name == 'package.json' or name:find('^[jt]sconfig.*%.json$') ~= nil
end

--- Plugins show a notebook as Python or Markdown. That is not the text of the file, which is JSON.
local function holds_source(name, filetype)
  if vim.endswith(name, '.ipynb') then
    return filetype == 'json'
  end
  return vim.list_contains(M.source_filetypes, filetype)
end

local function holds_rules(folder)
  return vim.iter(SETTINGS):any(function(name, patterns)
    local file = vim.fs.joinpath(folder, name)
    local text = vim.fn.filereadable(file) == 1 and table.concat(vim.fn.readfile(file), '\n')
    return text and vim.iter(patterns):any(function(pattern)
      return text:find(pattern) ~= nil
    end)
  end)
end

--- A home folder is no project, even if it is a repository.
local function is_too_wide(folder)
  return folder == vim.fs.normalize('~') or folder == vim.fs.dirname(folder)
end

local function folder_of(file)
  local nearest_manifest
  for folder in vim.fs.parents(file) do
    local function has(name)
      return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
    end
    if is_too_wide(folder) then
      break
    elseif has('.git') or holds_rules(folder) then
      return folder
    end
    nearest_manifest = nearest_manifest or (vim.iter(MANIFESTS):any(has) and folder or nil)
  end
  local working = vim.fs.normalize(vim.fn.getcwd())
  return nearest_manifest or (not is_too_wide(working) and vim.fs.relpath(working, file) and working or nil)
end

--- The folder to analyse for a buffer, or nil if the buffer is none of the server's business.
function M.root(buffer)
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer))
  local wanted = holds_source(file, vim.bo[buffer].filetype)
    or SETTINGS[vim.fs.basename(file)]
    or is_rewritten_manifest(vim.fs.basename(file))
  local library = file:find('/node_modules/')
    or file:find('/site%-packages/')
    or file:find('/dist%-packages/')
  if wanted and not library and file ~= '' and not file:find('^%a[%w+.-]+:') then
    return folder_of(file)
  end
end

return M
