import "./frames";
