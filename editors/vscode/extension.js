// Starts `hayek lsp`, which does everything else.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("hayek").get("path");
  client = new LanguageClient("hayek", { command, args: ["lsp"] }, { documentSelector: [{ language: "hayek" }] });
  client.start().catch(() => {
    window.showErrorMessage("hayek lsp did not start. Install hayek with its lsp extra, and set hayek.path to it.");
  });
};

exports.deactivate = () => client?.stop();
