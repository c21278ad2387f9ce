"""The MCP server: the Python API as tools, over stdio."""
