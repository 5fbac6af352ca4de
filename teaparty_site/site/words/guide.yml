place_guide: [Protocol guide, 协议图解]
