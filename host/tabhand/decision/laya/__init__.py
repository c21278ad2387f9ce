"""Laya as a decider. Only the child process (`worker`) imports a runtime."""
