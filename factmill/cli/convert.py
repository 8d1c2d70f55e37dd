import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoint", metavar="CHECKPOINT", help="such as best.ckpt")
    parser.add_argument(
        "--encoder", required=True, metavar="NAME|DIR", help="the encoder that training began with"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="a new folder")


def run(arguments: argparse.Namespace) -> None:
    from factmill.workers.published import convert

    convert(arguments.checkpoint, encoder=arguments.encoder, out=arguments.out)
    print(f"Converted. Use it with --model {arguments.out}")
