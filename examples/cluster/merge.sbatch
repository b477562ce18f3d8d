#!/usr/bin/env bash
#SBATCH --job-name=backtrail-merge
# Writes the total to FOLDER/total, or the missing shards to the log. Its arguments are FOLDER PROGRAM.
exec "$2" merge "$1/checkpoints" -o "$1/total"
