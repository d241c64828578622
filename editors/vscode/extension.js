// Starts `hayek lsp`, which does everything else.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("hayek").get("path");
  client = new LanguageClient("hayek", { command, args: ["lsp"] }, { documentSelector: [{ language: "hayek" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
