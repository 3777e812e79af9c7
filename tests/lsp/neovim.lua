-- Edits a game as its author would. neovim.rs then reads the files that this saves.

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 10), "timed out waiting for " .. what)
end

vim.fn.writefile({ "stake set 10" }, "rules.dsl")
vim.fn.writefile({ 'use "rules.dsl"\r', "spin gets{\r", '["🎲 גימל",sta+d4] / take it /\r', "}\r" }, "game.dsl")
vim.cmd.edit("game.dsl")

wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
assert(found.message:find("`sta` has not been set"), found.message)
assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == "sta")

local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local buffer = vim.api.nvim_get_current_buf()
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.end_col })
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local items = client:request_sync("textDocument/completion", place, 120000, buffer).result
local stake = vim.iter(items):find(function(item) return item.label == "stake" end)
vim.lsp.util.apply_text_edits({ stake.textEdit }, buffer, client.offset_encoding)
wait_for("the diagnostic to go", function() return #vim.diagnostic.get(0) == 0 end)

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.rename("קופה")
wait_for("the rename", function() return vim.api.nvim_get_current_line():find("קופה") ~= nil end)

vim.lsp.buf.format({ timeout_ms = 120000 })
vim.cmd.wall()
