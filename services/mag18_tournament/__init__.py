"""The tournament service."""
