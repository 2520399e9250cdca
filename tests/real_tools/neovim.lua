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

return user
