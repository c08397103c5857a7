"""Seeded lives with known smoking, and notes about them. docs/patients.md says what is modelled."""
