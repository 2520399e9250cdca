-- What a person does in Neovim, for neovim.rs. Each function waits until its effect shows.
local user = {}

local function wait(what, condition)
  assert(vim.wait(30000, condition, 10), "waited in vain for " .. what)
end

function user.sees_diagnostics(count)
  wait(count .. " diagnostics", function() return #vim.diagnostic.get(0) == count end)
end

-- Prints each diagnostic with the text that it underlines.
function user.reads_diagnostics()
  for _, each in ipairs(vim.diagnostic.get(0)) do
    local marked = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})
    io.stdout:write(("%s <%s> %s\n"):format(each.code, marked[1], each.message))
  end
end

function user.edits_with(command)
  local before = vim.b.changedtick
  vim.cmd(command)
  wait("an edit", function() return vim.b.changedtick ~= before end)
end

function user.picks_action(words)
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item) return item.action.title:find(words, 1, true) end))
  end
  user.edits_with("normal gra")
end

function user.reads_hover()
  vim.cmd("normal K")
  wait("the hover window", function() return vim.b.lsp_floating_preview ~= nil end)
  local window = vim.b.lsp_floating_preview
  io.stdout:write(table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n"))
end

-- Prints each hint with the line that it stands on.
function user.reads_hints(count)
  local function hints() return vim.lsp.inlay_hint.get({ bufnr = 0 }) end
  wait(count .. " hints", function() return #hints() == count end)
  for _, each in ipairs(hints()) do
    local line = vim.trim(vim.fn.getline(each.inlay_hint.position.line + 1))
    io.stdout:write(("%s <%s>\n"):format(line, each.inlay_hint.label))
  end
end

-- Neovim watches no files on Linux, so the server has to notice the commit by itself.
function user.commits()
  vim.cmd.write()
  local git = { "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--all", "-m", "Edit" }
  assert(vim.system(git):wait().code == 0)
end

return user
