-- Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { hayek = "hayek" } })
vim.lsp.config("hayek", { cmd = { "hayek", "lsp" }, filetypes = { "hayek" } })
vim.lsp.enable("hayek")

vim.api.nvim_create_autocmd("FileType", {
  pattern = "hayek",
  command = "setlocal commentstring=#\\ %s iskeyword+=- shiftwidth=2 expandtab",
})
